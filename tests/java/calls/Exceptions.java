// A thrown object reaches handlers far up the stack, through finally blocks and the JDK's frames.
import java.util.List;

@SuppressWarnings("serial")
class Exceptions {
    abstract static class Problem extends RuntimeException {
        abstract void report();
    }

    static class Deep extends Problem {
        void report() {} // live
    }

    static class FromCallback extends Problem {
        void report() {} // live
    }

    static class NeverMade extends Problem {
        void report() {} // dead from rta
    }

    static class Resource implements AutoCloseable {
        void fail() {
            throw new Deep();
        }

        public void close() {} // live
    }

    static void middle() {
        try (Resource resource = new Resource()) {
            resource.fail();
        } catch (IllegalStateException unrelated) {
            return;
        }
    }

    static void failInCallback(Object ignored) {
        throw new FromCallback();
    }

    public static void main(String[] args) {
        try {
            middle();
        } catch (Problem problem) {
            problem.report();
        }
        try {
            List.of(1).forEach(Exceptions::failInCallback);
        } catch (Problem problem) {
            problem.report();
        }
    }
}
