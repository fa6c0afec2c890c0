package app;

import java.util.ServiceLoader;

/** Every kind of step, and code that only looks dead. */
public class Main {
    public static void main(String[] arguments) throws Exception {
        Shape shape = new Square();
        shape.area();
        Runnable task = () -> inLambda();
        task.run();
        for (Codec codec : ServiceLoader.load(Codec.class)) {
            codec.encode();
        }
        Class.forName("app.Main$Reflected").getDeclaredConstructor().newInstance();
        new Worker().start();
        System.out.println("" + Limits.MOST + Colour.RED.ordinal() + new Point(1).hashCode() + Settings.NAME);
        Outer.Inner.help();
        nulls(arguments.length > 0, new Square());
        classify(shape);
        overloaded(1);
        overloaded("one");
        if (arguments.length > 9) {
            peek();
        }
        new Square().compareTo(null);
    }

    static void inLambda() {}

    static void overloaded(int number) {}

    static void overloaded(String text) {}

    static native void peek();

    static void nulls(boolean flag, Square given) {
        Square fresh = new Square();
        fresh.area(); // never null
        Square either = flag ? fresh : new Square();
        either.area(); // never null
        Square maybe = flag ? fresh : null;
        maybe.area(); // may be null
        given.area(); // may be null
        Square previous = null;
        for (int round = 0; round < 2; round++) {
            if (flag) {
                previous.area(); // may be null
            }
            previous = new Square();
        }
        ((Square) (Object) fresh).area(); // never null
    }

    static int classify(Object value) {
        if (value instanceof Square) {
            return 1;
        }
        return value instanceof Circle ? 2 : 0;
    }

    static void unused() {
        Runnable never = Main::referenced;
        new Circle();
    }

    static void referenced() {}

    interface Shape {
        int area();
    }

    @Marker
    static class Square implements Shape, Comparable<Square> {
        public int area() {
            return 4;
        }

        public int compareTo(Square other) {
            return 0;
        }
    }

    static class Circle implements Shape {
        public int area() {
            return 3;
        }
    }

    public interface Codec {
        void encode();
    }

    public static class Zip implements Codec {
        public void encode() {}
    }

    static class Reflected {}

    static class Worker extends Thread {
        @Override
        public void run() {}
    }

    static class Settings {
        static final Object NAME = new Object();
    }

    static final class Limits {
        static final int MOST = 3;

        private Limits() {}
    }

    static class Outer {
        static class Inner {
            static void help() {}
        }
    }

    enum Colour { RED }

    record Point(int x) {}

    @interface Marker {
        int value() default 0;
    }
}
