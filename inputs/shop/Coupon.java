package shop;

class Coupon implements Discount {
    @Override
    public int apply(int cents) {
        return Math.max(0, cents - 500);
    }
}
