// A class may meet an interface with a method that it inherits, and resolution may end in an interface (JVMS 5.4.3).
class InterfaceResolution {
    interface Named {
        void name();

        void rename();

        static void helper() {} // live
    }

    static class Plain {
        public void name() {} // live
    }

    abstract static class Partial extends Plain implements Named {}

    static class Whole extends Partial {
        public void rename() {} // live

        public String toString() { return ""; } // live

        static void helper() {} // dead
    }

    public static void main(String[] args) {
        Partial partial = new Whole();
        partial.rename();
        Named named = partial;
        named.name();
        named.toString();
        Named.helper();
    }
}
