// The JVM makes System.out, err and in, the properties, the main thread and main's arguments before main.
// java: StandardStreams argument
import java.io.OutputStream;
import java.util.Formattable;
import java.util.Formatter;
import java.util.function.BiConsumer;
import java.util.function.Function;

class StandardStreams {
    static class Printed {
        public String toString() { return ""; } // live
    }

    static class Formatted implements Formattable {
        public void formatTo(Formatter formatter, int flags, int width, int precision) {} // live
    }

    static class PropertyVisitor implements BiConsumer<Object, Object> {
        public void accept(Object key, Object value) {} // live
    }

    static class ArgumentVisitor implements Function<String, Object> {
        public Object apply(String argument) { return argument; } // live
    }

    static class Redirected extends OutputStream {
        public void write(int value) {} // live
    }

    static void redirect() {
        System.setOut(new java.io.PrintStream(new Redirected()) {
            public void println() { // live
                write('\n');
            }
        });
    }

    public static void main(String[] args) {
        System.out.println(new Printed());
        System.err.printf("%s", new Formatted());
        System.getProperties().forEach(new PropertyVisitor());
        args[0].transform(new ArgumentVisitor());
        redirect();
        System.out.println();
    }
}
