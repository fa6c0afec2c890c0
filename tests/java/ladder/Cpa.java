// A pet passes through three shared methods. CPA has a template of each per class, at any depth.
class Cpa {
    interface Pet {
        void speak();
    }

    static class Cat implements Pet {
        public void speak() {} // live
    }

    static class Dog implements Pet {
        public void speak() {} // dead exactly from cpa
    }

    static Pet groom(Pet pet) {
        return pet;
    }

    static Pet visit(Pet pet) {
        return groom(pet);
    }

    static Pet travel(Pet pet) {
        return visit(pet);
    }

    public static void main(String[] args) {
        travel(new Dog());
        travel(new Cat()).speak();
    }
}
