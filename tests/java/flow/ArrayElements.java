// Elements flow through arrays, also when the store and the load see different array types.
class ArrayElements {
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

    static void fill(Object[] row) {
        row[0] = new Circle();
    }

    static void fillGrid(Shape[][] grid) {
        grid[1][1] = new Line();
    }

    static void neverStored() {
        new Square();
    }

    static void show(Shape[] row, Shape[][] grid) {
        row[0].draw();
        grid[1][1].draw();
    }

    public static void main(String[] args) {
        Shape[] row = new Shape[1];
        Shape[][] grid = new Shape[2][2];
        fill(row);
        fillGrid(grid);
        neverStored();
        show(row, grid);
    }
}
