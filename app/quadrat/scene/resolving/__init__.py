"""The one step that guesses: from the chosen files to a `SceneRecipe`."""
