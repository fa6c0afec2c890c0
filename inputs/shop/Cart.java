package shop;

public class Cart {
    private int cents;

    void add(int price) {
        cents += price;
    }

    int total(Discount discount) {
        return discount.apply(cents);
    }

    int summerTotal() {
        return total(new SummerSale());
    }

    void clear() {
        cents = 0;
    }

    @Override
    public String toString() {
        return cents + " cents";
    }
}
