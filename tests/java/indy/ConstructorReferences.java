// A constructor reference initialises and allocates its class when it is called.
// live: ConstructorReferences$Made.<clinit> ConstructorReferences$Holder.<clinit>
// dead: ConstructorReferences$Unmade.<clinit>
class ConstructorReferences {
    interface Part {
        void use();
    }

    interface Factory {
        Part make();
    }

    interface IdleFactory {
        Part make();
    }

    interface Rows {
        Part[] make(int length);
    }

    static class Made implements Part {
        static Object state = new Object();

        Made() {} // live

        public void use() {} // live
    }

    static class Unmade implements Part {
        static Object state = new Object();

        Unmade() {} // dead

        public void use() {} // dead from rta
    }

    static class Holder {
        static Part part = new Made();

        static Part get() {
            return part;
        }
    }

    public static void main(String[] args) {
        IdleFactory idle = Unmade::new;
        Factory factory = Made::new;
        Rows rows = Part[]::new;
        Part[] row = rows.make(1);
        row[0] = factory.make();
        row[0].use();
        factory = Holder::get;
        factory.make();
    }
}
