package home;

public class Base {
    void local() {} // live

    void widened() {} // dead from xta

    void returning() {} // dead from xta

    public static void call(Base base) {
        base.local();
    }

    public static void callWidened(Widener widener) {
        ((Base) widener).widened();
    }

    public static void callReturning(Returned returned) {
        ((Base) returned).returning();
    }
}
