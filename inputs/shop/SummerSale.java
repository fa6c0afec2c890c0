package shop;

class SummerSale implements Discount {
    @Override
    public int apply(int cents) {
        return cents / 2;
    }
}
