package modern;

public class Switch {
    sealed interface Token permits Word, Number {}

    record Word(String text) implements Token {}

    record Number(int value) implements Token {}

    public static void main(String[] arguments) {
        System.exit(weigh(new Word(arguments[0])));
    }

    static int weigh(Token token) {
        return switch (token) {
            case Word word when word.text().isEmpty() -> 0;
            case Word word -> 1;
            case Number number -> 2;
        };
    }
}
