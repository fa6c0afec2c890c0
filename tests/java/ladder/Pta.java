// Two baskets: 0-CFA has one set for the field, points-to analysis one for each basket.
class Pta {
    interface Pet {
        void speak();
    }

    static class Cat implements Pet {
        public void speak() {} // live
    }

    static class Dog implements Pet {
        public void speak() {} // dead exactly from pta
    }

    static class Basket {
        Pet pet;
    }

    public static void main(String[] args) {
        Basket small = new Basket();
        Basket large = new Basket();
        small.pet = new Cat();
        large.pet = new Dog();
        small.pet.speak();
    }
}
