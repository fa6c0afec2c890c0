// The JVM wraps what a static initialiser throws, and the handler can unwrap it.
@SuppressWarnings("serial")
class FailedInitialiser {
    static class Problem extends RuntimeException {
        void report() {} // live
    }

    static class Broken {
        static int value = fail();

        static int fail() {
            throw new Problem();
        }
    }

    public static void main(String[] args) {
        try {
            Broken.value++;
        } catch (ExceptionInInitializerError error) {
            ((Problem) error.getCause()).report();
        }
    }
}
