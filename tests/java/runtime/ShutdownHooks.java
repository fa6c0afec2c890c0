// The JVM starts the hooks after main returns, with no call to System.exit.
class ShutdownHooks {
    static class Hook extends Thread {
        public void run() {} // live
    }

    static class NeverMade extends Thread {
        public void run() {} // dead from rta
    }

    static void farewell() {} // live

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Hook());
        Runtime.getRuntime().addShutdownHook(new Thread(ShutdownHooks::farewell));
    }
}
