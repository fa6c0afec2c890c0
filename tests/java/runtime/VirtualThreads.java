// A virtual thread runs its task inside a continuation, which the JVM enters.
// jdk: 21+
class VirtualThreads {
    static class Job implements Runnable {
        public void run() {} // live
    }

    static class NeverMade implements Runnable {
        public void run() {} // dead from rta
    }

    public static void main(String[] args) throws InterruptedException {
        Thread.ofVirtual().start(new Job()).join();
    }
}
