// VTA lets a result flow along an edge of RTA's that it then rules out.
class ZeroCfa {
    interface Pet {
        void speak();
    }

    static class Cat implements Pet {
        public void speak() {} // live
    }

    static class Dog implements Pet {
        public void speak() {} // dead exactly from 0cfa
    }

    interface Shop {
        Pet sell();
    }

    static class CatShop implements Shop {
        public Pet sell() {
            return new Cat();
        }
    }

    static class DogShop implements Shop {
        public Pet sell() {
            return new Dog();
        }
    }

    public static void main(String[] args) {
        Shop near = new CatShop();
        Shop far = new DogShop();
        near.sell().speak();
    }
}
