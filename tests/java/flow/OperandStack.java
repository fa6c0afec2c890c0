// Values survive branches, switches, reused local slots and the stack's shuffling instructions.
class OperandStack {
    interface Shape {
        void draw();
    }

    static class Left implements Shape {
        public void draw() {} // live
    }

    static class Right implements Shape {
        public void draw() {} // live
    }

    static class Chained implements Shape {
        public void draw() {} // live
    }

    static class Looped implements Shape {
        public void draw() {} // live
    }

    Shape field;
    long count;

    static void choose(int side) {
        (side == 0 ? new Left() : switch (side) {
            case 1, 2, 3 -> new Right();
            default -> null;
        }).draw();
    }

    void chain(Shape[] row, long[] counts) {
        (row[(int) (counts[0]++ + count++)] = field = new Chained()).draw();
    }

    static void loop() {
        Shape previous = null;
        for (int round = 0; round < 2; round++) {
            if (previous != null) {
                previous.draw();
            }
            previous = new Looped();
        }
    }

    public static void main(String[] args) {
        choose(0);
        choose(2);
        new OperandStack().chain(new Shape[1], new long[1]);
        loop();
    }
}
