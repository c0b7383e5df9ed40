"""What all results share: the subjects and wording of figures, the document and its renderers, charts and exports."""
