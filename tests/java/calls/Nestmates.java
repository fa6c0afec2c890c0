// Since Java 11 a private method is called with invokevirtual or invokeinterface, yet nothing overrides it.
class Nestmates {
    interface Greeter {
        private void secret() {} // live

        default void greet() {
            secret();
        }
    }

    static class Base {
        private Base() {} // live

        private void hidden() {} // live
    }

    static class Derived extends Base implements Greeter {
        public void hidden() {} // dead

        public void secret() {} // dead
    }

    public static void main(String[] args) {
        Derived derived = new Derived();
        ((Base) derived).hidden();
        derived.greet();
    }
}
