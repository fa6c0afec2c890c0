// Two baskets whose setter calls a helper. One call site of context loses them there; the receiver does not.
class Kobj {
    interface Pet {
        void speak();
    }

    static class Cat implements Pet {
        public void speak() {} // live
    }

    static class Dog implements Pet {
        public void speak() {} // dead exactly from kobj
    }

    static class Basket {
        Pet pet;

        void put(Pet given) {
            tuckIn(given);
        }

        void tuckIn(Pet given) {
            pet = given;
        }
    }

    public static void main(String[] args) {
        Basket small = new Basket();
        Basket large = new Basket();
        small.put(new Cat());
        large.put(new Dog());
        small.pet.speak();
    }
}
