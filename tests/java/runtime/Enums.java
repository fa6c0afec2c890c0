// The JDK calls values() by reflection, for valueOf, EnumSet, EnumMap and getEnumConstants.
// live: Enums$ByName.values Enums$InSet.values Enums$InMap.values Enums$Listed.values
// dead from rta: Enums$Unused.values Enums$Unused.<clinit>
import java.util.EnumMap;
import java.util.EnumSet;

class Enums {
    enum ByName {
        ONE {
            void use() {} // live
        };

        abstract void use();
    }

    enum InSet {
        ONE;

        void use() {} // live
    }

    enum InMap { ONE }

    enum Listed {
        ONE;

        void use() {} // live
    }

    enum Unused { ONE }

    public static void main(String[] args) {
        ByName.valueOf("ONE").use();
        EnumSet.allOf(InSet.class).iterator().next().use();
        new EnumMap<InMap, String>(InMap.class);
        Listed.class.getEnumConstants()[0].use();
    }
}
