// A constant name picks the class, which forName initialises and newInstance builds.
// live: ForName$Driver.<clinit>
// dead from rta: ForName$Unnamed.<clinit>
class ForName {
    static class Driver {
        static Object state = new Object();
    }

    static class Old {
        Old() {} // live

        public String toString() { return ""; } // live
    }

    static class Loaded {
        Loaded() {} // live
    }

    static class Unnamed {
        static Object state = new Object();

        Unnamed() {} // dead from rta
    }

    @SuppressWarnings("deprecation")
    public static void main(String[] args) throws Exception {
        Class.forName("ForName$Driver");
        Class.forName("ForName$Old").newInstance().toString();
        Thread.currentThread().getContextClassLoader().loadClass("ForName$Loaded").getDeclaredConstructor().newInstance();
    }
}
