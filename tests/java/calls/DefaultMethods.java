// The maximally specific default wins, and any class's method wins over it (JVMS 5.4.3.3).
class DefaultMethods {
    interface General {
        default void refined() {} // dead from rta

        default void kept() {} // live

        default void beatenByClass() {} // dead from rta

        default void reabstracted() {} // dead from rta
    }

    interface Specific extends General {
        default void refined() {} // live

        void reabstracted();
    }

    interface Sibling extends General {}

    static class Base {
        public void beatenByClass() {} // live
    }

    abstract static class Middle extends Base implements General {}

    static class Diamond extends Middle implements Sibling, General, Specific {
        public void reabstracted() {} // live
    }

    public static void main(String[] args) {
        General general = new Diamond();
        general.refined();
        general.kept();
        general.beatenByClass();
        general.reabstracted();
    }
}
