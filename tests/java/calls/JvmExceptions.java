// The JVM throws exceptions that no instruction allocates. A call on one shows here by calling back.
import java.io.PrintWriter;
import java.io.Writer;

class JvmExceptions {
    static class Report extends PrintWriter {
        Report() {
            super(Writer.nullWriter());
        }

        public void println(Object line) {}
    }

    static class NullReport extends Report {
        public void println(Object line) {} // live
    }

    static class DivisionReport extends Report {
        public void println(Object line) {} // live
    }

    static class CastReport extends Report {
        public void println(Object line) {} // live
    }

    static class OverflowReport extends Report {
        public void println(Object line) {} // live
    }

    static void dereference(int[] array) {
        try {
            array[0]++;
        } catch (NullPointerException error) {
            error.printStackTrace(new NullReport());
        }
    }

    static void divide(int divisor) {
        try {
            divisor /= divisor;
        } catch (ArithmeticException error) {
            error.printStackTrace(new DivisionReport());
        }
    }

    static void cast(Object value) {
        try {
            value = (String) value;
        } catch (ClassCastException error) {
            error.printStackTrace(new CastReport());
        }
    }

    static void recurse() {
        recurse();
    }

    public static void main(String[] args) {
        dereference(null);
        divide(0);
        cast(1);
        try {
            recurse();
        } catch (StackOverflowError error) {
            error.printStackTrace(new OverflowReport());
        }
    }
}
