/** What is known about code that is not the application's: the JDK, libraries and proxies. */
@NullMarked
package dev.holdup.libraries;

import org.jspecify.annotations.NullMarked;
