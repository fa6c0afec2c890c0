// A super call finds the method above a middle class that lacks it, and never dispatches.
class SuperCalls {
    interface Polite {
        default void greet() {} // live
    }

    interface Formal extends Polite {}

    static class Top {
        void act() { // live
            hook();
        }

        void hook() {} // dead from rta
    }

    static class Middle extends Top {}

    static class Bottom extends Middle implements Formal {
        void act() {} // dead

        void hook() {} // live

        public void greet() {} // dead

        void callUp() {
            super.act();
            Formal.super.greet();
        }
    }

    public static void main(String[] args) {
        new Bottom().callUp();
    }
}
