"""The five steps. Each has its action records in one module, and its panel, tools and wiring in another."""
