package lib.internal;

public class Engine {
    public static void used() {} // live

    public static void unused() {} // dead
}
