"""Charlie and the Chocolate Factory: race for six candies."""
