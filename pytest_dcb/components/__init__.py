"""Builds a page from a React component, with esbuild and Tailwind run by the user's Node."""
