// A call selects the nearest declaration with the same name and descriptor (JVMS 5.4.6).
class Selection {
    static class Top {
        static void inheritedStatic() {} // live

        static void hiddenStatic() {} // dead

        void inherited() {} // live

        void overridden() {} // dead from rta

        void overloaded(Object value) {} // live
    }

    static class Middle extends Top {
        static void hiddenStatic() {} // live

        void overridden() {} // live

        void overloaded(String value) {} // dead
    }

    static class Bottom extends Middle {}

    static class Unrelated {
        void overridden() {} // dead
    }

    public static void main(String[] args) {
        new Unrelated();
        Top top = new Bottom();
        top.inherited();
        top.overridden();
        top.overloaded("text");
        Bottom.inheritedStatic();
        Bottom.hiddenStatic();
    }
}
