// What escapes main goes to the default handler, though the program starts no thread.
@SuppressWarnings("serial")
class UncaughtInMain {
    static class Problem extends RuntimeException {
        public String getMessage() { return ""; } // live
    }

    static class Handler implements Thread.UncaughtExceptionHandler {
        public void uncaughtException(Thread thread, Throwable error) { // live
            error.getMessage();
            System.exit(0);
        }
    }

    public static void main(String[] args) {
        Thread.setDefaultUncaughtExceptionHandler(new Handler());
        throw new Problem();
    }
}
