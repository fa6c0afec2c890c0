// Each field has a class set of its own, whichever subclass an instruction names it through.
class Fields {
    interface Shape {
        void draw();
    }

    static class Circle implements Shape {
        public void draw() {} // live
    }

    static class Line implements Shape {
        public void draw() {} // live
    }

    static class Square implements Shape {
        public void draw() {} // dead exactly from xta
    }

    static class Canvas {
        static Shape shared;
        Shape front;
        Shape back;
    }

    static class Poster extends Canvas {}

    static void fillFront(Poster poster) {
        poster.front = new Circle();
    }

    static void fillBack(Poster poster) {
        poster.back = new Square();
    }

    static void fillShared() {
        Poster.shared = new Line();
    }

    static void show(Canvas canvas) {
        canvas.front.draw();
        Canvas.shared.draw();
    }

    public static void main(String[] args) {
        Poster poster = new Poster();
        fillFront(poster);
        fillBack(poster);
        fillShared();
        show(poster);
    }
}
