package shop;

/** Prices a cart. Some of this program can no longer run. */
public class Main {
    public static void main(String[] arguments) {
        Cart cart = new Cart();
        cart.add(1200);
        Discount discount = arguments.length > 0 ? new Coupon() : cents -> cents;
        System.out.println(cart.total(discount));
    }
}
