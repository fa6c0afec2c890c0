// Starting a thread calls its run, and the thread can find itself again.
class Threads {
    static class Worker extends Thread {
        public void run() { // live
            findSelf();
        }

        void found() {} // live
    }

    static class Job implements Runnable {
        public void run() {} // live
    }

    static class NeverMade extends Thread {
        public void run() {} // dead from rta
    }

    static void fromLambda() {} // live

    static void findSelf() {
        ((Worker) Thread.currentThread()).found();
    }

    public static void main(String[] args) {
        new Worker().start();
        new Thread(new Job()).start();
        new Thread(Threads::fromLambda).start();
    }
}
