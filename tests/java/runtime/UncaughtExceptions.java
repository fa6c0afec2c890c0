// The JVM hands what a thread throws to its handler, its group, or the default handler.
@SuppressWarnings("serial")
class UncaughtExceptions {
    static class Problem extends RuntimeException {
        void report() {} // live
    }

    static class Own implements Thread.UncaughtExceptionHandler {
        public void uncaughtException(Thread thread, Throwable error) { // live
            ((Problem) error).report();
        }
    }

    static class Group extends ThreadGroup {
        Group() {
            super("group");
        }

        public void uncaughtException(Thread thread, Throwable error) {} // live
    }

    static void fail() {
        throw new Problem();
    }

    public static void main(String[] args) {
        Thread thread = new Thread(UncaughtExceptions::fail);
        thread.setUncaughtExceptionHandler(new Own());
        thread.start();
        new Thread(new Group(), UncaughtExceptions::fail).start();
    }
}
