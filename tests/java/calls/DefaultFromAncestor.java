// A subclass that names a more general interface still gets its parent's more specific default.
class DefaultFromAncestor {
    interface General {
        default void act() {} // dead from rta
    }

    interface Specific extends General {
        default void act() {} // live
    }

    static class Parent implements Specific {}

    static class Child extends Parent implements General {}

    public static void main(String[] args) {
        General general = new Child();
        general.act();
    }
}
