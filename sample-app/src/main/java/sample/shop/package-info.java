/** The service. It knows nothing of scenes or of Holdup, and has its bugs on purpose. */
@NullMarked
package sample.shop;

import org.jspecify.annotations.NullMarked;
