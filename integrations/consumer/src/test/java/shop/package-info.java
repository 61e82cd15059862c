/**
 * The sources of the separate project. A line that ends in {@code // TYPE in TEST} is the one at
 * which that test must fail. Every other test must pass.
 */
package shop;
