// With JDK 8 as the library: accessor methods, private lambdas by invokespecial, and native doPrivileged.
// jdk: 8
// live: Java8$Inner.access$000
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.stream.Stream;

class Java8 {
    static class Inner {
        private void secret() {} // live

        private void unused() {} // dead

        public String toString() { return "inner"; } // live
    }

    static class Privileged implements PrivilegedAction<Inner> {
        public Inner run() { return new Inner(); } // live
    }

    static class Worker extends Thread {
        public void run() {} // live
    }

    void streamed(Object value) {} // live

    void stream() {
        Stream.of(1).forEach(value -> streamed(value));
    }

    public static void main(String[] args) {
        Inner inner = AccessController.doPrivileged(new Privileged());
        inner.secret();
        System.out.println(inner);
        new Worker().start();
        new Java8().stream();
    }
}
