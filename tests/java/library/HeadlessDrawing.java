// options: -Djava.awt.headless=true
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import javax.imageio.ImageIO;

/** Java2D's native loops draw into an image, which survives a trip through PNG. */
public class HeadlessDrawing {
    public static void main(String[] args) throws Exception {
        BufferedImage image = new BufferedImage(64, 64, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.setColor(Color.BLUE);
        graphics.fillRect(0, 0, 64, 64);
        graphics.setColor(Color.RED);
        graphics.fillOval(8, 8, 48, 48);
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        ImageIO.write(image, "png", png);
        BufferedImage read = ImageIO.read(new ByteArrayInputStream(png.toByteArray()));
        Expect.equal(Color.RED.getRGB(), read.getRGB(32, 32));
        Expect.equal(Color.BLUE.getRGB(), read.getRGB(9, 9));
    }
}
