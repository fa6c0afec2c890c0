package odd;

/** A test gives the class and the method names that Java cannot spell. */
public class Names {
    public static void main(String[] arguments) {
        PLACEHOLDER_OF_A_METHOD();
    }

    static void PLACEHOLDER_OF_A_METHOD() {}
}
