"""Word, PowerPoint and Excel files, and their OpenDocument and RTF kin."""
