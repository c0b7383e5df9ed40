"""What all pages and plots share: wording, the terminal, notebooks, the canvas and exports."""
