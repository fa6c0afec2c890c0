// Type, record and enum patterns.
// jdk: 21+
// live: PatternSwitch$Colour.values
class PatternSwitch {
    sealed interface Shape {}

    record Box(Content content) implements Shape {
        public Content content() { return content; } // live
    }

    record Dot() implements Shape {
        void draw() {} // dead from rta
    }

    enum Colour implements Shape {
        RED,
        GREEN;

        void paint() {} // live
    }

    static class Content {
        boolean ready() { return true; } // live

        void show() {} // live
    }

    static void draw(Shape shape) {
        switch (shape) {
            case Box(Content content) when content.ready() -> content.show();
            case Box box -> {}
            case Dot dot -> dot.draw();
            case Colour.RED -> {}
            case Colour colour -> paint(colour);
        }
    }

    static void paint(Colour colour) {
        switch (colour) {
            case RED -> {}
            case Colour other -> other.paint();
        }
    }

    public static void main(String[] args) {
        draw(new Box(new Content()));
        draw(Colour.GREEN);
    }
}
