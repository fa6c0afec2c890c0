// A lambda's body is reachable once it is called, not once it is made.
class Lambdas {
    interface Action {
        void act();
    }

    interface Ignored {
        void ignore();
    }

    static void called() {} // live

    static void nested() {} // live

    static void neverCalled() {} // dead

    static void neverMade() {} // dead from rta

    static void neverArrives() {} // dead from xta

    static Action make() {
        return () -> {
            called();
            Action inner = () -> nested();
            inner.act();
        };
    }

    static Action unusedFactory() {
        return () -> neverMade();
    }

    static void elsewhere() {
        Action stray = () -> neverArrives();
    }

    public static void main(String[] args) {
        Ignored ignored = () -> neverCalled();
        elsewhere();
        make().act();
    }
}
