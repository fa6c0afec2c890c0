// Object.clone makes an object of the receiver's class, with the same fields and no constructor call.
class Cloning {
    static class Part {
        void use() {} // live
    }

    static class Sheep implements Cloneable {
        Part part = new Part();

        Object copy() throws CloneNotSupportedException {
            return super.clone();
        }

        void bleat() {} // dead from rta
    }

    static class Lamb extends Sheep {
        void bleat() { // live
            part.use();
        }
    }

    static Object copyOfLamb() throws CloneNotSupportedException {
        return new Lamb().copy();
    }

    public static void main(String[] args) throws CloneNotSupportedException {
        ((Sheep) copyOfLamb()).bleat();
    }
}
