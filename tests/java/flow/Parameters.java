// Classes flow into a callee through its parameters, if they fit the declared types.
class Parameters {
    interface Shape {
        void draw();
    }

    interface Round extends Shape {}

    static class Circle implements Round {
        public void draw() {} // live
    }

    static class Square implements Shape {
        public void draw() {} // dead exactly from xta
    }

    static void relay(long wide, Round round, double alsoWide) {
        show(round);
    }

    static void show(Shape shape) {
        shape.draw();
    }

    public static void main(String[] args) {
        new Square();
        relay(1L, new Circle(), 2.0);
    }
}
