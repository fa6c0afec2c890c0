// Classes flow back to a caller through the result, if they fit its declared type.
class Results {
    interface Shape {
        void draw();
    }

    static class Circle implements Shape {
        public void draw() {} // live
    }

    static class Square implements Shape {
        public void draw() {} // dead exactly from xta
    }

    static Circle make() {
        new Square();
        return new Circle();
    }

    static Object forward() {
        return make();
    }

    public static void main(String[] args) {
        ((Shape) forward()).draw();
    }
}
