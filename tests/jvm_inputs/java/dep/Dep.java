package dep;

public final class Dep {
    private Dep() {}

    public static void run() {
        variant0();
    }

    /** Tests change the digit in the class file, to tell which copy of the class was read. */
    static void variant0() {}

    public static void main(String[] args) {}
}
