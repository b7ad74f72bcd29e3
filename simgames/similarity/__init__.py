"""Find work that is alike, or that anybody could have looked up. Nothing here changes a mark."""
