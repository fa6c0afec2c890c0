package app;

public final class Main {
    private Main() {}

    public static final class Provider implements Runnable {
        public Provider() {}

        public void run() {}
    }

    public static void main(String[] args) {
        dep.Dep.run();
        new Provider().run();
    }
}
